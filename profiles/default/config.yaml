# Applies to every run and overrides --profile, so cores and resources stay out of it.

# No "code": each rule has a hash of its code among its params, which a touch leaves alone.
rerun-triggers: [mtime, params, input, software-env]
# A newer input with the same content reruns nothing.
max-checksum-file-size: 100000000000
rerun-incomplete: true
scheduler: greedy
