from ipaddress import ip_address

from sync.sources.private_network import is_allowed

PRIVATE = (
    "127.0.0.1 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 224.0.0.1 "
    "255.255.255.255 :: ::1 fe80::1 fd00::1 ff02::1 ::ffff:10.0.0.1 ::10.0.0.1 64:ff9b::a00:1 "
    "2002:a00:1::"
)
PUBLIC = "93.184.216.34 2606:2800:220:1::1 ::ffff:93.184.216.34 64:ff9b::5db8:d822"


def test_only_public_addresses_are_allowed_in_any_spelling():
    addresses = f"{PRIVATE} {PUBLIC}".split()
    assert [each for each in addresses if is_allowed(ip_address(each))] == PUBLIC.split()


def test_the_setting_opens_only_what_it_names():
    named = ["wiki.internal", "10.1.0.0/16", "::1"]
    opened = [each for each in PRIVATE.split() if is_allowed(ip_address(each), named)]
    assert opened == ["10.1.2.3", "::1"]
