"""The learning methods. They know nothing of files, conditions or hidden labels."""
