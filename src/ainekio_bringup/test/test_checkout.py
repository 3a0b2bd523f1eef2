"""What `./ainekio` says on a machine that it cannot set up. Each test runs a copy of it, which installs nothing."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).resolve().parents[3]


@pytest.fixture
def run_on(tmp_path):
    shutil.copy(CHECKOUT / "ainekio", tmp_path)
    shutil.copytree(CHECKOUT / "tools", tmp_path / "tools")

    def run(machine, **environment):
        (tmp_path / "uname").write_text(f"#!/bin/sh\necho {machine}\n")
        (tmp_path / "uname").chmod(0o755)
        environment["PATH"] = f"{tmp_path}:{os.defpath}"
        ended = subprocess.run([tmp_path / "ainekio", "up"], env=environment, capture_output=True, text=True)
        assert (ended.returncode, ended.stdout, ended.stderr.count("\n")) == (1, "", 1)
        return ended.stderr

    return run


@pytest.mark.parametrize("machine", ["Darwin arm64", "Linux aarch64"])
def test_another_platform_is_sent_to_official_ros_or_docker(run_on, machine):
    assert "Install official ROS 2 Jazzy and source it, or work in its Docker image" in run_on(machine)


def test_another_ros_release_is_named(run_on):
    assert "'humble'" in run_on("Linux x86_64", AMENT_PREFIX_PATH="/opt/ros/humble", ROS_DISTRO="humble")
