# docs/cluster.md explains these figures, and what to change for a site.
executor: slurm
jobs: 20
cores: 2 # of one Slurm job, which runs its packed steps that many at a time
retries: 2 # each attempt asks for more memory and time
latency-wait: 30

slurm-status-command: squeue # works without accounting, where Snakemake would wait on sacct forever
slurm-init-seconds-before-status-checks: 5
seconds-between-status-checks: 5

# Memory in MB and time in minutes, for one step. A pack asks for what its steps need together.
default-resources:
  # slurm_account: my_project
  # slurm_partition: short
  mem_mb: 1500 * attempt
  runtime: 5 * attempt**2

set-resources:
  # These hold one picture at a time, and take longer with the number of pictures.
  palette: &pictures
    runtime: 30 * attempt**2
  quantize: *pictures
  cut_tiles: &tiles
    runtime: 10 * attempt**2
  correlogram: *tiles
  histogram: *tiles
  join_views: *tiles
  # These hold all rows at once, or train many models.
  corpus: &rows
    mem_mb: 3000 * attempt
    runtime: 15 * attempt**2
  typicalness: *rows
  bags: *rows
  features_table: *rows
  cotraining_variant: *rows
  run_set: &sets
    runtime: 15 * attempt**2
  selftraining_variant: *sets
  # The rest are never packed, so their requests can grow with their input.
  describe_items: &items
    mem_mb: int((2000 + 4 * input.size_mb) * attempt)
    runtime: 30 * attempt**2
  embed_tiles: *items
  join_items: *items
  sort_pictures: *items
  suggest_items: &learning
    mem_mb: int((2000 + 8 * input.size_mb) * attempt)
    runtime: int((15 + input.size_mb / 5) * attempt**2)
  fit_model: *learning
  label_items: *learning
  compare_methods: *learning

# Most steps take a second, so they are packed. A packed step's request must not depend on
# input.size_mb: Snakemake may add up the pack before that input exists, and then leaves it out.
groups:
  palette: features
  quantize: features
  cut_tiles: features
  correlogram: features
  histogram: features
  join_views: features
  corpus: design
  typicalness: design
  bags: design
  run_conditions: runs
  ceilings: runs
  figure2: examples
  figure5: examples
  figure8: examples
  figure9: examples
  features_table: examples
  figure10: results
  figure11: results
  cotraining_tables: results
  book_set: books
  run_set: sets
  figure_methods: set_results
  figure_pseudo_labels: set_results
  selftraining_tables: set_results
  cotraining_variant: variants
  selftraining_variant: set_variants
  sweep_tables: answers
  sweep_figure: answers

group-components:
  runs: 22
  examples: 5
  results: 3
  books: 5
  sets: 4
  set_results: 3
  variants: 6
  set_variants: 4
  answers: 24
