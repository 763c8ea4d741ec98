"""What crosses the network: identities, addresses, invites and conversions to and from protobuf."""
