"""The camera's pictures, as pages get them."""
