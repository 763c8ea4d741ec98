from blondes_node.wire.shares import in_turns, origin_of


def test_a_whole_ipv6_network_is_one_address_and_ipv4_is_itself_in_any_dress():
    assert origin_of("fd00::1") == origin_of("fd00::ab:cd%3") != origin_of("fd00:0:0:1::1")
    assert origin_of("::ffff:192.0.2.7") == origin_of("192.0.2.7") != origin_of("192.0.2.8")


def test_addresses_take_turns_and_so_do_those_of_one_ipv6_network_within_its_own():
    hosts = ["fd00::1", "fd00::1", "fd00::1", "fd00::2", "192.0.2.7", "192.0.2.7"]

    assert in_turns(range(6), hosts.__getitem__) == [0, 4, 3, 5, 1, 2]
