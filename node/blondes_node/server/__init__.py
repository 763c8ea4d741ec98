"""The gRPC services, and their limits."""
