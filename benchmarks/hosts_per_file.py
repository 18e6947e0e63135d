"""The baseline of hosts.py: three checks written straight on testinfra. It reads each file once, and that is all."""

import json
import re
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from datetime import date

import testinfra  # type: ignore[import-untyped]
import yaml


def faults(address: str, folder: str, ssh_config: str) -> Iterator[tuple[str, str]]:
    host = testinfra.get_host(address, ssh_config=ssh_config, timeout=600)
    today = date.fromisoformat(host.check_output("date +%F"))
    listed = set(re.findall(r"\]\((.+?)\)", host.file(f"{folder}/MEMORY.md").content.decode()))
    for name in set(host.file(folder).listdir()) - {"MEMORY.md", "log.md"}:
        front = yaml.load(host.file(f"{folder}/{name}").content.split(b"---\n")[1], yaml.CSafeLoader)
        if not {"name", "description", "type", "created"} <= front.keys():
            yield "frontmatter", name
        if name not in listed:
            yield "orphan", name
        if front["type"] == "project" and (today - front["event_date"]).days > 30:
            yield "stale-project", name


def main(folder: str, ssh_config: str, hosts: str) -> None:
    def findings(address: str) -> list[dict[str, str]]:
        return [{"host": address, "rule": rule, "path": path} for rule, path in faults(address, folder, ssh_config)]

    addresses = hosts.split(",")
    with ThreadPoolExecutor(len(addresses)) as threads:
        print(json.dumps({"findings": [found for each in threads.map(findings, addresses) for found in each]}))


if __name__ == "__main__":
    main(*sys.argv[1:])
