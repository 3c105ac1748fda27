"""Keeps Python's wrappers true to their proxies: stale when one leaves the scene, and live again when it is back."""

import sys
import threading
import weakref
from typing import Any, Iterable

from paraview import servermanager

from . import compat, current_step, host

# The collector and containers call these on any thread, and they touch no pipeline.
HARMLESS = ("__del__", "__hash__", "__eq__")

_stale: "weakref.WeakValueDictionary[int, StaleProxy]" = weakref.WeakValueDictionary()


class StaleProxyError(RuntimeError):
    pass


class StaleProxy(servermanager.Proxy):  # type: ignore[misc]
    """What a wrapper turns into when its proxy leaves the pipeline. Using that could crash ParaView."""

    def __getattribute__(self, name: str) -> Any:
        if name in ("__class__", "__dict__"):
            return object.__getattribute__(self, name)
        raise StaleProxyError(f"{self!r} was deleted, undone or reset; get the current one with FindSource(name)")

    def __setattr__(self, name: str, value: Any) -> None:
        getattr(self, name)

    def __repr__(self) -> str:
        return f"this {vars(self)['label']}"

    def __eq__(self, other: object) -> bool:
        return self is other

    def __hash__(self) -> int:
        return id(self)

    def __del__(self) -> None:
        pass


def address_of(proxy: Any) -> int:
    return int(proxy.__this__.split("_")[1], 16)


def key_of(proxy: Any) -> int:
    return host.key_at(address_of(proxy))


def new_key_of(proxy: Any) -> int:
    """Also for a proxy that the running step has made, which has no key until the scene is looked at."""
    host.mark_scene([])
    return key_of(proxy)


def proxy_with_key(key: int) -> Any:
    identifier = host.id_of(key)
    return servermanager.ActiveConnection.Session.GetRemoteObject(identifier) if identifier else None


def retire(wrapper: Any, key: int) -> None:
    wrapper.__del__()  # Removes its observers, and its place in servermanager's table of wrappers.
    kept = {"label": type(wrapper).__name__, "kind": type(wrapper), "key": key, "port": wrapper.Port}
    vars(wrapper).clear()
    vars(wrapper).update(kept)
    object.__setattr__(wrapper, "__class__", StaleProxy)
    _stale[id(wrapper)] = wrapper


def retire_departed(departed: Iterable[tuple[int, int]]) -> None:
    """Takes pairs of an address and a key."""
    if keys := dict(departed):
        for wrapper in compat.living_wrappers():
            if key := keys.get(address_of(wrapper.SMProxy)):
                retire(wrapper, key)


def retire_all(*_: object) -> None:
    for wrapper in compat.living_wrappers():
        retire(wrapper, key_of(wrapper.SMProxy))


def revive_returned() -> None:
    for wrapper in list(_stale.values()):
        if proxy := proxy_with_key(vars(wrapper)["key"]):
            port = vars(wrapper)["port"]
            kind = type(compat.wrap(proxy, port))
            if issubclass(vars(wrapper)["kind"], kind):  # A corrected reader has a class of its own.
                kind = vars(wrapper)["kind"]
            del _stale[id(wrapper)]
            wrapper.__dict__.clear()
            object.__setattr__(wrapper, "__class__", kind)
            kind.__init__(wrapper, proxy=proxy, port=port)


def on_main_thread_only(name: str) -> property:
    """For the attribute through which a wrapper reaches C++, as each of its methods must."""

    def get(wrapper: Any) -> Any:
        is_foreign = threading.get_ident() != current_step.MAIN_THREAD and current_step.is_on_thread_of_a_step()
        if is_foreign and sys._getframe(1).f_code.co_name not in HARMLESS:
            raise RuntimeError("ParaView can only be called from the main thread; have the thread return its result")
        try:
            return wrapper.__dict__[name]
        except KeyError:
            raise AttributeError(name) from None

    def set_(wrapper: Any, value: Any) -> None:
        wrapper.__dict__[name] = value

    return property(get, set_)


def guard_against_threads() -> None:
    servermanager.Proxy.SMProxy = on_main_thread_only("SMProxy")
    servermanager.Property.SMProperty = on_main_thread_only("SMProperty")
    servermanager.ProxyManager.SMProxyManager = on_main_thread_only("SMProxyManager")
    servermanager.Connection.Session = on_main_thread_only("Session")


def retire_on_disconnect() -> None:
    before_the_keys_are_forgotten = 1.0
    process = servermanager.vtkProcessModule.GetProcessModule()
    process.AddObserver("ConnectionClosedEvent", retire_all, before_the_keys_are_forgotten)
