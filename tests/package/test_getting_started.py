"""docs/setup.md, followed from the package, with Debian's own Postfix settings."""

from support.folders import sample_messages
from support.mail_site import mail_site
from support.programs import needs_root, wait_until
from support.recipes import categories, recipe
from support.units import running_milter


def steps(heading):
    return recipe(heading, "sh", page="setup.md")


@needs_root
def test_three_steps_lead_to_tagged_mail(machine):
    with mail_site(machine), running_milter(machine):
        machine.add_users("support", options="--create-home")
        for topic in ["billing", "sport", "travel"]:
            folder = machine.path(f"/home/support/Maildir/.{topic}/cur")
            folder.mkdir(parents=True)
            for number, message in enumerate(sample_messages(topic)):
                (folder / f"{number}.old:2,S").write_bytes(message)
        machine.shell("chown -R support: /home/support; chmod -R go= /home/support\n"
                      "mount -t tmpfs -o mode=1777 tmpfs /var/mail")

        machine.shell(steps("2. Train") + steps("3. Connect Postfix"))
        assert machine.shell("mailvane check --script") == ""
        machine.shell(steps("See it work").replace("journalctl", "#"))
        wait_until(lambda: "status=sent" in machine.shell("cat /var/log/postfix.log"), "delivery")
        assert categories(machine.path("/var/mail/support").read_bytes()) == ["billing"]
