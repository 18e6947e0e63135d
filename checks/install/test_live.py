"""The harness, tried in the real client. Collected only under --live."""

from memvet.clients.hooks import Hook
from memvet.clients.layout import Disk, Layout
from memvet.clients.rehearsal import Server
from memvet.clients.settings import Settings
from memvet.engine import Flag, rule
from memvet.host import Host
from memvet.host.places import Places

FIX = "Run `memvet install`, and see what the other checks found."


@rule("live-session", marks=["install", "live"], severity="error")
def test_harness_works_in_the_client(
    host: Host,
    places: Places,
    layout: Layout,
    disk: Disk,
    saved_settings: Settings,
    hooks: list[Hook],
    server: Server,
    flag: Flag,
) -> None:
    """The harness works in a real session: the rules, skills, indexes and flush arrive, and a memory is saved.

    The `claude` on the PATH runs against a stand-in API on 127.0.0.1, with a made-up key, on a throw-away copy of the
    harness. The copy has every setting that can change the outcome, but no other tool's hook, server or helper.
    """
    from memvet.clients.trial import MAX_TURNS, run_trial  # an HTTP server, which a plain verify has no use for

    trial = run_trial(host, places, layout, disk, saved_settings, hooks, server)
    outcomes = {
        **{part: "arrived" if has_arrived else "did not arrive" for part, has_arrived in trial.arrived.items()},
        "flush": f"arrived in turn {trial.flush_turn}" if trial.flush_turn else "did not arrive",
        "write": "was refused" if trial.write_refusal else "succeeded",
    }
    summary = "\n".join(f"The {step} {outcome}." for step, outcome in flag.each(outcomes).items())
    files = {"rules": layout.claude_md, "skills": layout.search_skill, "index": layout.memory_index}
    for part in (part for part, has_arrived in trial.arrived.items() if not has_arrived):
        flag(files.get(part, layout.settings), f"did not bring the {part} to the model", subject=part, fix=FIX)
    if not trial.flush_turn:
        flag(layout.settings, f"brought the model no flush prompt in {MAX_TURNS} turns", subject="flush", fix=FIX)
    if trial.write_refusal:
        message = f"could not be written without asking; the client said: {trial.write_refusal}"
        flag(places.memory_dir, message, subject="write", fix=FIX)
    flag.show("A session against a stand-in API", f"{trial.client} -p", summary, 1 if flag.flagged else 0)
