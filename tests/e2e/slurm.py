"""A real Slurm of one node, which listens on loopback only."""

import contextlib
import getpass
import os
import pathlib
import socket
import subprocess
import tempfile
import time

from harness import free_port, until

CONFIGURATION = """ClusterName=test
SlurmctldHost={host}(127.0.0.1)
SlurmUser={user}
SlurmdUser={user}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket={folder}/munge.sock
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
SlurmctldPort={ports[0]}
SlurmdPort={ports[1]}
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
NodeName={host} NodeAddr=127.0.0.1 CPUs=2
PartitionName=all Nodes=ALL Default=YES State=UP
PartitionName=hidden Nodes=ALL Hidden=YES State=UP
"""


@contextlib.contextmanager
def cluster():
    """Yields the variables with which Slurm's commands reach it."""
    with tempfile.TemporaryDirectory() as name, contextlib.ExitStack() as daemons:
        folder = pathlib.Path(name)
        variables = {"SLURM_CONF": str(folder / "slurm.conf")}

        def start(*command):
            quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
            daemons.callback(
                daemons.enter_context(subprocess.Popen(command, env=os.environ | variables, **quiet)).terminate
            )

        def is_ready():
            return b"idle" in subprocess.run(["sinfo"], env=os.environ | variables, capture_output=True).stdout

        if os.geteuid() == 0:  # Slurm hides nothing from root, so jobs are asked about as an ordinary user.
            folder.chmod(0o755)
            (folder / "squeue").write_text(
                '#!/bin/bash\nexec setpriv --reuid=65534 --clear-groups /usr/bin/squeue "${@/--me/--user=root}"'
            )
            (folder / "squeue").chmod(0o755)
            variables["PATH"] = f"{folder}:{os.environ['PATH']}"
        host, ports = socket.gethostname().split(".")[0], (free_port(), free_port())
        (folder / "slurm.conf").write_text(
            CONFIGURATION.format(host=host, user=getpass.getuser(), folder=folder, ports=ports)
        )
        (folder / "munge.key").write_bytes(os.urandom(128))
        (folder / "munge.key").chmod(0o600)
        files = {"key-file": "key", "socket": "sock", "pid-file": "pid", "seed-file": "seed"}
        start("/usr/sbin/munged", "-F", "-f", *(f"--{option}={folder}/munge.{end}" for option, end in files.items()))
        until((folder / "munge.sock").exists)
        start("/usr/sbin/slurmctld", "-D")
        start("/usr/sbin/slurmd", "-D")
        until(is_ready, 90)
        yield variables


@contextlib.contextmanager
def restarted_controller(variables, seconds_away):
    subprocess.run(["scontrol", "shutdown", "slurmctld"], env=variables, check=True)
    time.sleep(seconds_away)
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(["/usr/sbin/slurmctld", "-D"], env=variables, **quiet) as controller:
        try:
            yield
        finally:
            controller.terminate()
