channels:
  - conda-forge
dependencies:
  - python=3.12.15
  - joblib=1.6.0
  - numpy=2.4.6
  - pillow=12.3.0
  - scikit-image=0.26.0
  - scikit-learn=1.9.1
  - threadpoolctl=3.7.0
  - tqdm=4.70.1
