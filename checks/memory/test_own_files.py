"""memvet's own files can be read."""

from pathlib import Path

from memvet.engine import CannotCheck, Flag, Spot, rule
from memvet.engine.catalogue import is_known, load_rules
from memvet.engine.results import OWN_FILES
from memvet.engine.rule import DEFINED
from memvet.engine.target import Options
from memvet.host import Host
from memvet.host.places import Places
from memvet.memory.own_files import ACKS, CONFIG, INSTALL_ACKS, Damage, did_you_mean, read_acks, read_config
from memvet.memory.store import closed_folder
from memvet.probe.files import read
from memvet.probe.memory import can_list


@rule(OWN_FILES, severity="error")
def test_the_config_and_the_acks_can_be_read(host: Host, places: Places, options: Options, flag: Flag) -> None:
    """The config and the acks can be read: a setting or an ack that cannot is not in force.

    Each damaged file is one error, and the other rules run with what could be read of it. This rule cannot be turned
    off, and its errors cannot be silenced. `ignore` has no effect on a check of the install, so naming one is a note.
    """
    if host.call(read, str(places.memory_dir)) and not host.call(can_list, str(places.memory_dir)):
        raise CannotCheck(closed_folder(places.memory_dir))
    configs = places.config_dirs[-1:] if options.is_beside_shared else places.config_dirs
    for path in flag.each([folder / CONFIG for folder in configs]):
        chosen, damage = read_config(path, host)
        for id in (*chosen.get("select", ()), *chosen.get("ignore", ())):
            if not is_known(id):
                damage.append(Damage(path, None, f"names `{id}`, which is not a rule. {did_you_mean(id, DEFINED)}"))
        _flag_damage(damage, places, flag)
        for id in sorted(_install_rules().intersection(chosen["ignore"])) if chosen.get("ignore") else ():
            fix = "Take it out, and accept that check's findings with `memvet ack ID --reason=WHY`."
            message = f"cannot turn off `{id}`, which checks the install"
            flag(_shown(path, places), message, fix=fix, subject=id, severity="note")
    of_the_install = [] if places.project else [places.claude_dir / INSTALL_ACKS]
    for path in flag.each([places.memory_dir / ACKS, *of_the_install]):
        _flag_damage(read_acks(path, host)[1], places, flag)


def _flag_damage(damage: list[Damage], places: Places, flag: Flag) -> None:
    if damage:
        causes = list(dict.fromkeys(cause.removesuffix(".") for *_, cause in damage))
        spot = Spot(_shown(damage[0].path, places), damage[0].line)
        message = ". It ".join(causes[:5]).replace("?.", "?")
        flag(spot, message, fix="Mend the file. Until then, memvet goes by what it can read of it.")


def _install_rules() -> set[str]:
    return {rule.id for rule in load_rules("install")}


def _shown(path: Path, places: Places) -> str:
    return path.name if path.parent == places.memory_dir else str(path)
