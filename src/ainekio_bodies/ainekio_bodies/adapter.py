"""What every adapter's node has: the firmware's core, a thread for the far end, and its news for `safety`."""

import threading
from collections.abc import Callable, Mapping

from ainekio_common import names
from ainekio_common.home import state_folder
from ainekio_common.runtime.shell import Shell
from ainekio_common.runtime.timers import timer
from ainekio_msgs.msg import BodyNews, Fact
from ainekio_sim.firmware import lib
from ainekio_sim.flash import Flash
from ainekio_sim.host import Host

NEWS_PERIOD_S = 1.0


class Adapter(Shell):
    def __init__(self, name: str, has_joints: bool) -> None:
        super().__init__(name)
        flash = Flash(state_folder(self.get_namespace()) / f"{name}_flash", synced=has_joints)
        self.host = Host(flash, self.get_namespace(), lib.AK_HOST_REAL if has_joints else lib.AK_HOST_JOINTLESS)
        self._news = BodyNews()
        self._telling, self._closed = threading.Lock(), False
        self._publisher = names.BODY_NEWS.publisher(self)
        timer(self, NEWS_PERIOD_S, self._publish)

    def serve(self) -> None:
        """Keep in touch with the far end, for ever, on a thread of its own."""
        raise NotImplementedError

    def open(self) -> None:
        self.host.open(self.host.tick)
        threading.Thread(target=self.serve, name=self.get_name(), daemon=True).start()

    def close(self) -> None:
        with self._telling:
            self._closed = True
        self.host.close()

    def tell(self, fault: str, facts: Mapping[str, str] | None = None) -> None:
        """From any thread. A fault says why the body cannot move, and locks motion out for as long as it stands."""
        news = BodyNews(fault=fault, facts=[Fact(name=name, value=value) for name, value in (facts or {}).items()])
        with self._telling:
            if not self._closed:  # The far end's thread outlives the node's executor.
                self.soon(self._change, news)

    def lose(self, fault: str) -> None:
        """The far end is gone, and so is whatever the core was doing with it."""
        self.tell(fault)
        self.host.halt()

    def _change(self, news: BodyNews) -> None:
        before, self._news = self._news, news
        if news.fault != before.fault:
            self._publish()

    def _publish(self) -> None:
        self._news.stamp = self.get_clock().now().to_msg()
        self._publisher.publish(self._news)

    def answer_probe(self, answer: Callable[[], object]) -> None:
        self.host.answer_probe(names.probe_topic(self.get_name()).name, answer)
