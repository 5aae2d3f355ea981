"""What the tests share: meshes, exact fields, and a way to run a filter and hear its messages."""
