# Every key of Mailvane's configuration, with its default or else an example. No file is needed,
# and no key is. To use a line, remove its "#" and that of its section. mailvane.yaml(5) says more,
# and `mailvane check -c FILE` tests the result.

# The model's folder, and the mail that a bare `mailvane train` learns from: PATH or NAME=PATH.
# Relative paths start from this file's folder.
#model: /var/lib/mailvane/model
#archives:
#  - /home/support/Maildir
#  - billing=/srv/mail/old-invoices.mbox
#unsorted: [/srv/mail/backlog.mbox]   # mail without labels, learnt from where that helps

# How to decide: combined, imcm, sr or nb. Below min_confidence, a message is unsure.
#method: combined
#min_confidence: 0.75
# In place of min_confidence, tag as much mail as can be tagged with this share of right tags.
#precision: 98%

# Models for some recipients. `mailvane train --all` retrains each from its archives.
#models:
#  - recipients: [sales@example.org, example.net]
#    model: /var/lib/mailvane/sales
#    archives: [/srv/vmail/sales]
#    unsorted: [/srv/export/sales.mbox]
#    user: vmail
#    min_confidence: 0.9           # these four replace the file's own, for this model
#    precision: 99%
#    categories: {exclude: [Leads]}
#    inbox: unsorted

# A model for every {user} or {domain} that has one, and where `train --all` finds their mail.
#model_template: /var/lib/mailvane/users/{user}
#archives_template: /home/{user}/Maildir
#template:
#  exclude: [postmaster, "test-*"] # they get no model, and no tags
#  min_confidence: 0.9
#  precision: 99%
#  categories: {exclude: [Personal]}
#  inbox: left

# What is read from a message. These are stored in the model, so a change needs a new training.
#text:
#  limit: 64K
#  charset: utf-8                  # of mail that declares none
#  headers: [From, Organization]   # besides the Subject
#  keep_subject_tag: false         # whether to read a list's [tag]

# What is written into a message.
#headers:
#  prefix: X-Mailvane
#  votes: 3                        # categories shown in the Votes header
#  subject_tag: false              # whether to put [category] in the Subject

# How folders become categories. Patterns may hold * and ?.
#categories:
#  header: List-Id                 # take categories from this header, not from folders
#  include: ["*"]
#  exclude: ["Old*", Personal]
#  rename:
#    "Invoices*": billing

#training:
#  inbox: left                     # or unsorted, if nobody has sorted it yet; or skip
#  max_age_days: 730               # no limit by default
#  max_messages: 20000             # per category; no limit by default
#  keep_versions: 5
#  jobs: 0                         # models that `train --all` trains at once; 0 goes by the CPUs
#  time_limit: 1800                # seconds for each
#  group: mailvane                 # who may read the models

# For experiments: the defaults suit all mail. Zero gives the usual vocabulary and IMCM's usual
# numbers.
#fit:
#  weighting: auto
#  vocabulary: 0
#  stop_words: 0
#  imcm_rank: 0
#  imcm_votes: 0
#  imcm_topic_count: 0
#  imcm_unit_rows: true
#  sr_rule: signed
#  sr_whole_dictionary: false
#  sr_solver: true
#  context: true
#  sr_sparse_steps: 1

#milter:
#  socket: unix:/run/mailvane/milter.sock   # or inet:PORT, which binds to loopback
#  socket_group: postfix
#  socket_mode: 0660
#  user: mailvane                  # whom to become when started as root
#  log: stderr                     # or syslog
#  metrics_file: /var/lib/prometheus/node-exporter/mailvane.prom
#  model_memory: 512M              # for the models that are kept loaded
#  recipients: [example.org]       # tag only their mail
#  trusted_clients: [192.0.2.25]   # their mail passes untouched
#  route_memory: /var/lib/mailvane-milter/routes   # keeps threads across a restart
#  routes:                         # send a recipient's mail to an address per category
#    support@example.org:
#      billing: billing@example.org
