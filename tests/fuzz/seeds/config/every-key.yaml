model: /var/lib/mailvane/model
archives:
  - /home/support/Maildir
  - billing=/srv/mail/old-invoices.mbox
method: combined
min_confidence: 0.6
precision: 98%
models:
  - recipients: [sales@example.org, example.net]
    model: /var/lib/mailvane/sales
    archives: [/srv/vmail/sales]
    user: vmail
model_template: /var/lib/mailvane/users/{user}
archives_template: /home/{user}/Maildir
text:
  limit: 64K
  charset: utf-8
  headers: [From, Organization]
  keep_subject_tag: false
headers:
  prefix: X-Mailvane
  votes: 3
  subject_tag: false
categories:
  header: List-Id
  include: ["*"]
  exclude: ["Old*", Personal]
  rename:
    "Invoices*": billing
training:
  max_age_days: 730
  max_messages: 20000
  keep_versions: 5
  group: mailvane
fit:
  weighting: auto
  vocabulary: 0
  imcm_rank: 0
  imcm_votes: 0
  imcm_topic_count: 0
  imcm_unit_rows: true
  sr_rule: signed
  sr_whole_dictionary: false
  sr_solver: true
  context: true
  sr_sparse_steps: 1
milter:
  socket: unix:/run/mailvane/milter.sock
  socket_group: postfix
  socket_mode: 0660
  user: mailvane
  log: stderr
  metrics_file: /var/lib/prometheus/node-exporter/mailvane.prom
  model_memory: 512M
  recipients: [example.org]
  trusted_clients: [192.0.2.25]
  routes:
    support@example.org:
      billing: billing@example.org
