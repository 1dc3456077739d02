# A further sweep, which downloads picture_model and runs it on every tile (docs/sweeps.md):
#     ./run snakemake --cores 8 sweeps --configfile config/pretrained_sweep.yaml
sweeps:
  pretrained_view:
    question: Does co-training gain with a pretrained view, and do the first labels still decide?
    fixed: { pairs: like }
    variants:
      the thesis's views: {}
      correlogram and pretrained: { tile_views: [correlogram, pretrained] }
      histogram and pretrained: { tile_views: [histogram, pretrained] }
      all three: { tile_views: [correlogram, histogram, pretrained] }
    also: [gain, conclusions]
