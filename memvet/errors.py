"""The ways in which memvet declines to give a result."""


class Refused(Exception):
    """A command will not do what was asked. The message names the cause and the remedy; the exit status is 2."""


class CannotCheck(Exception):
    """Something that a rule needs is missing or out of reach. The exit status is 2."""


class NotVerified(Exception):
    """This host cannot show whether the rule holds. Reports say so prominently, and the run can still exit 0."""


class NotApplicable(Exception):
    """The rule has no bearing here, as a systemd rule has none on a host that uses cron."""
