# The harness, installed for an ordinary user. The default command verifies it and leaves the reports in /reports.
# BASE is any image with Python 3.14 or newer (with venv), bash, git and useradd.
ARG BASE=python:3.15
FROM $BASE

RUN useradd --create-home agent && install --directory --owner=agent /reports
COPY --chown=agent . /usr/src/memvet
USER agent
WORKDIR /home/agent
ENV PATH=/home/agent/.local/bin:$PATH

# No scheduler runs in a container, so an overdue lint starts with the next session instead.
RUN python3 /usr/src/memvet/installer/install.py --scheduler=none

CMD ["/home/agent/.local/share/memvet/env/bin/python", "-m", "pytest", "/usr/src/memvet/checks", "-m", "install", \
     "--report-md=/reports/verify.md", "--report-json=/reports/verify.json", "--html=/reports/verify.html"]
