from ipaddress import ip_network

from casino.partners.webhooks.addresses import may_reach

PUBLIC = "93.184.216.34 2606:2800:220:1::1 ::ffff:93.184.216.34 64:ff9b::93.184.216.34"
NOT_PUBLIC = """
    0.0.0.0 0.1.2.3 10.0.0.1 100.64.0.1 127.0.0.1 127.9.9.9 168.63.129.16 169.254.169.254 172.16.0.1 192.0.0.192
    192.0.2.1 192.88.99.1 192.168.1.1 198.18.0.1 224.0.0.1 240.0.0.1 255.255.255.255
    :: ::1 ::127.0.0.1 ::ffff:127.0.0.1 ::ffff:10.0.0.1 ::ffff:0:10.0.0.1 64:ff9b::10.0.0.1 64:ff9b::127.0.0.1
    64:ff9b:1::1 2001::1 2001:db8::1 2002:7f00:1:: fc00::1 fd00:ec2::254 fe80::1 fe80::1%eth0 fec0::1 ff0e::1
"""


def test_by_default_only_public_addresses_may_be_reached():
    assert [each for each in (PUBLIC + NOT_PUBLIC).split() if may_reach(each, [])] == PUBLIC.split()


def test_listed_networks_add_only_themselves():
    listed = [ip_network("10.0.0.0/24"), ip_network("::1")]
    reached = [each for each in (PUBLIC + NOT_PUBLIC).split() if may_reach(each, listed)]
    assert reached == [*PUBLIC.split(), "10.0.0.1", "::1", "::ffff:10.0.0.1"]
