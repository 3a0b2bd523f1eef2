"""Gives this test run a ROS domain of its own. Each stack in it also has its own namespace and ROS_HOME."""

import os
import random
import signal
import socket

import pytest

from live import Live

# A background job ignores SIGINT, and nohup SIGHUP. So would each command that a test signals, unless these are caught.
signal.signal(signal.SIGINT, signal.default_int_handler)
if signal.getsignal(signal.SIGHUP) == signal.SIG_IGN:
    signal.signal(signal.SIGHUP, lambda *_: None)


@pytest.fixture(scope="session")
def ros_domain(tmp_path_factory):
    # Above 101, a domain's ports fall among those that Linux hands out at random.
    domains = [domain for domain in range(20, 102) if str(domain) != os.environ.get("ROS_DOMAIN_ID")]
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as claim, pytest.MonkeyPatch.context() as environment:
        for domain in random.sample(domains, len(domains)):
            try:
                claim.bind(f"\0ainekio-tests/{domain}")
            except OSError:
                continue
            environment.setenv("ROS_DOMAIN_ID", str(domain))
            environment.setenv("ROS_HOME", str(tmp_path_factory.mktemp("ros_home")))
            environment.delenv("AINEKIO_DDS", raising=False)
            environment.delenv("FASTRTPS_DEFAULT_PROFILES_FILE", raising=False)
            environment.delenv("MH_ENVIRONMENT_BRIDGE_TOKEN", raising=False)
            environment.delenv("AINEKIO_DASHBOARD_TOKEN", raising=False)
            yield domain
            return
    pytest.fail("every ROS domain is taken by another test run")


@pytest.fixture
def live(ros_domain, tmp_path):
    """A stack that the test starts itself."""
    with Live(tmp_path) as live:
        yield live
