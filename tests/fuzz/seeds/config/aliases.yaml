---
Archives: &a [a, "n=b"]
models: [{model: m, recipients: "@b.test", archives: *a}]
...
