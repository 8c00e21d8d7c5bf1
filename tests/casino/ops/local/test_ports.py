from casino.ops.local.ports import free_port, is_free


def test_a_free_port_is_not_given_out_again_before_its_server_starts():
    """Among this many, Linux would otherwise repeat about ten."""
    ports = [free_port() for _ in range(400)]

    assert len(set(ports)) == len(ports)
    assert is_free(ports[0])
