"""The three gRPC services, and what a call passes before it reaches them."""
