channels:
  - conda-forge
dependencies:
  - python=3.12.15
  - numpy=2.4.6
  - pillow=12.3.0
  - scikit-image=0.26.0
  - scikit-learn=1.9.1
  - pip=26.2.1
  - pip:
      - tifffile==2026.3.3
