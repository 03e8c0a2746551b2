# Mailvane's configuration. mailvane.yaml(5) describes every key, and `mailvane check` tests this
# file. After a change: systemctl reload mailvane-milter

# The mail to learn from: a Maildir, or a folder with a folder or mbox for each category.
#archives:
#  - /home/support/Maildir

model: /var/lib/mailvane/model

milter:
  # Inside Postfix's chroot, where Postfix knows it as unix:mailvane/milter.sock
  socket: unix:/var/spool/postfix/mailvane/milter.sock
  # Tag only the mail for these addresses or domains.
  #recipients: [example.org]
