"""What Claude Code and Codex do with a harness and with other instructions, for the rules in checks/ to judge.

Everything here is worked out from the spec and from how the clients behave. Nothing comes from the installer, so the
two cannot be wrong together.
"""
