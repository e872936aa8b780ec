"""Keeps a source that was added in the console off the server's own network."""

import socket
from collections.abc import Sequence
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from ssl import SSLContext
from urllib.request import getproxies, proxy_bypass

import httpx

from sync.source import SourceFailed

Address = IPv4Address | IPv6Address

_FIX = "To allow it, add {} to DESKHAND_SOURCE_PRIVATE_HOSTS."
_NAT64 = ip_network("64:ff9b::/96")
_GLOBAL_UNICAST = ip_network("2000::/3")
# Python calls these global: the IETF's protocol block before 3.11.10, and Azure's host agent.
_NOT_PUBLIC = (ip_network("192.0.0.0/24"), ip_network("168.63.129.16/32"))


def is_allowed(address: Address, allowed: Sequence[str] = ()) -> bool:
    """Whether it is public, or among the `allowed` addresses and networks."""
    address = _unwrapped(address)
    for entry in allowed:
        with suppress(ValueError):  # it is a host's name
            if address in ip_network(entry, strict=False):
                return True
    if isinstance(address, IPv6Address) and address not in _GLOBAL_UNICAST:
        return False
    is_special = address.is_multicast or any(address in each for each in _NOT_PUBLIC)
    return address.is_global and not is_special


def checked_addresses(url: httpx.URL, allowed: Sequence[str]) -> list[Address]:
    """Where to connect. Empty if the host is allowed by name, or is reached through a proxy."""
    if url.host in map(str.lower, allowed):
        return []
    is_proxied = proxy_for(url) is not None
    addresses = _look_up(url, is_proxied)
    if not all(is_allowed(each, allowed) for each in addresses):
        raise SourceFailed(
            f"{url.host} is a private address, which a source from the console may not "
            f"reach. {_FIX.format(url.host)}"
        )
    # A proxy looks the name up again, and only a certificate shows whom it then reached.
    if is_proxied and url.scheme != "https":
        raise SourceFailed(
            f"{url.host} would be read through a proxy without https, so it could be any "
            f"host. Use https://. {_FIX.format(url.host)}"
        )
    return [] if is_proxied else addresses


class PublicOnly(httpx.BaseTransport):
    """Checks every request, and connects to the very address that it has checked."""

    def __init__(self, allowed: Sequence[str], certificates: SSLContext) -> None:
        self._allowed = allowed
        self._certificates = certificates
        self._transports: dict[str | None, httpx.HTTPTransport] = {}
        self._last_reached: Address | None = None

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        if addresses := checked_addresses(request.url, self._allowed):
            return self._to_one_of(addresses, request)
        return self._through(proxy_for(request.url)).handle_request(request)

    def close(self) -> None:
        for transport in self._transports.values():
            transport.close()

    def _to_one_of(self, addresses: list[Address], request: httpx.Request) -> httpx.Response:
        *others, last = sorted(addresses, key=lambda each: each != self._last_reached)
        for address in others:
            with suppress(httpx.ConnectError, httpx.ConnectTimeout):
                return self._to(address, request)
        return self._to(last, request)

    def _to(self, address: Address, request: httpx.Request) -> httpx.Response:
        pinned = httpx.Request(
            request.method,
            request.url.copy_with(host=str(address)),
            headers=request.headers,
            stream=request.stream,
            extensions={**request.extensions, "sni_hostname": request.url.raw_host.decode()},
        )
        response = self._through(None).handle_request(pinned)
        self._last_reached = address
        return response

    def _through(self, proxy: str | None) -> httpx.HTTPTransport:
        if proxy not in self._transports:
            self._transports[proxy] = httpx.HTTPTransport(self._certificates, proxy=proxy)
        return self._transports[proxy]


def _unwrapped(address: Address) -> Address:
    """The IPv4 address that an IPv6 one stands for."""
    if isinstance(address, IPv4Address):
        return address
    if address in _NAT64:
        return IPv4Address(address.packed[-4:])
    return address.ipv4_mapped or address.sixtofour or address


def _look_up(url: httpx.URL, is_proxied: bool) -> list[Address]:
    try:
        found = socket.getaddrinfo(url.raw_host, None, type=socket.SOCK_STREAM)
    except OSError as error:
        if is_proxied:
            raise SourceFailed(
                f"Only the proxy could tell whether {url.host} is a private address. Check the "
                f"spelling. {_FIX.format(url.host)}"
            ) from None
        raise httpx.ConnectError(str(error)) from None
    return [ip_address(place[0]) for *_, place in found]


def proxy_for(url: httpx.URL) -> str | None:
    """httpx ignores the environment's proxies once it is given a transport."""
    named = getproxies()
    proxy = named.get(url.scheme) or named.get("all")
    if not proxy or proxy_bypass(url.netloc.decode()):
        return None
    return proxy if "://" in proxy else f"http://{proxy}"
