"""The protocol over HTTP, and the page for playing in a browser. It needs the extra `serve`."""
