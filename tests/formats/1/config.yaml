# The published settings. Change one here, in a file of your own (--configfile FILE), or on the
# command line (--config runs=5 "cotraining={rounds: 10}"). docs/settings.md has the details.

data: null # vistex, sample, a folder of pictures or a table; vistex once downloaded, else sample
name: null # the folder under results/; by default from data
seed: 0
runs: 20 # of each co-training condition
splits: 50 # of each self-training set
significance: 0.05
shard_by: [pair, positive, bag, distribution] # the factors that get a job each

# Pictures
tile: null # side in pixels, or whole; 64, and 16 for the sample
palette: kmeans # or uniform, per_picture
colours: 32
vistex_source: null # a copy of MIT's archive or of its pictures; by default MIT's address
vistex_sha256: null # by default that of MIT's archive

# Tables
label_column: label
id_column: null # id if there is such a column, else the row number
group_column: null # rows that must stay on one side of a split
views: null # a column pattern for each view, such as ["fou_*", "kar_*"]

# suggest and label
count: 20 # items to suggest
labels: [] # one filled-in to_label file, or several
method: auto
check_count: 30 # items drawn at random for checking the result
checked: [] # the filled-in to_check file

cotraining:
  scaling: standard # or none
  typical_from: 1.8
  untypical_up_to: 0.6
  smallest_bag: 25
  first_labels: 20
  buffer_size: 20
  rounds: 5
  picks: 1 # of each class, by each learner, in each round
  picks_in_ratio: false
  k: 3
  confidence_neighbours: 7
  svm_c: 10
  svm_gamma: 1 # divided by the median squared distance
  svm_sigma: null # a fixed kernel width, in place of svm_gamma
  ceiling_sets: 100
  ceiling_size: 40

selftraining:
  datasets: [g241c, g241d, Digit1, USPS, COIL2]
  labelled: 400
  tested: 400
  k: 3
  batch_size: 100
  svm_c: 10
  svm_gamma: 4 # divided by the median squared distance

compare:
  label_counts: [10, 20, 50, 100, 200]
  most_splits: 20
  most_rows: 2000 # drawn anew for each split; a quarter of them are test rows

# Each variant is compared with the first. docs/sweeps.md says how to add a sweep.
sweeps:
  more_rounds:
    question: Do more rounds help, and does a non-matching start recover?
    vary: { rounds: [5, 15, 30] }
    also: [recovery]
  fewer_labels:
    question: How much does the number of first labels matter?
    vary: { first_labels: [20, 4, 8, 12, 40] }
  views:
    question: Do three views beat two, and do the views matter at all?
    fixed: { pairs: like }
    variants:
      the given views: {}
      the last view split in two: { view_layout: last_split }
      features split at random: { view_layout: random_split }
      self-training on all features: { view_layout: joined, picks: 2 }
  first_picker:
    question: Does it matter whether the SVM or the k-NN picks first?
    fixed: { pairs: unlike }
    variants:
      SVM first: {}
      k-NN first: { first_picker: last }
  choosing_labels:
    question: Can good first labels be chosen without knowing any label?
    fixed: { distributions: [matching] }
    variants:
      drawn at random: { bags: [random] }
      suggested: { bags: [suggested] }
      typical bag: { bags: [typical] }
      untypical bag: { bags: [untypical] }
  pilots:
    question: Are checks better spent on pilot runs or on more labels?
    fixed: { bags: [random], first_labels: 20 }
    variants:
      one start: {}
      best of 3 pilots (up to 24 checks): { pilots: 3, pilot_rounds: 2 }
      24 more labels: { first_labels: 44 }
      64 more labels (the checks and the two dropped starts): { first_labels: 84 }
  all_classes:
    question: Is it better to learn all classes at once?
    fixed: { bags: [typical, random], distributions: [matching] }
    variants:
      one against the rest: {}
      all at once: { classes: all }
  unseen_pictures:
    question: How much of the accuracy comes from recognising the picture?
    variants:
      test tiles from the training pictures: { test_on: seen }
      test tiles from other pictures: { test_on: unseen }
  our_choices:
    question: Which of the thesis's three conclusions survive a change in our own choices?
    variants:
      our choices: {}
      uniform palette: { palette: uniform }
      a palette for each picture: { palette: per_picture }
      unscaled: { scaling: none }
      k = 1: { k: 1 }
      k = 5: { k: 5 }
      kernel twice as wide: { svm_gamma: 0.25 }
      kernel half as wide: { svm_gamma: 4 }
      unscaled, σ = 1: { scaling: none, svm_sigma: 1 }
    also: [conclusions]
  class_ratio:
    question: Does co-training lose accuracy because it picks one row of each class?
    fixed: { bags: [typical, untypical, random] }
    variants:
      one of each class: {}
      in the class ratio: { picks_in_ratio: true }
    also: [gain]
  helpers:
    question: Which helper, or which two, should the k-NN have in self-training?
    study: selftraining
    most_repeats: 20
    variants:
      SVM: {}
      no helper: { helpers: [] }
      logistic regression: { helpers: [logistic] }
      naive Bayes: { helpers: [naive_bayes] }
      SVM and logistic regression: { helpers: [svm, logistic] }
      SVM and naive Bayes: { helpers: [svm, naive_bayes] }
  selftraining_labels:
    question: How many labels does self-training with the SVM need?
    study: selftraining
    most_repeats: 20
    vary: { labelled: [400, 20, 50, 100] }
    also: [gain]
