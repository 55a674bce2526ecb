# A filter of 3 taps that gives 16 outputs: Outputs[P] += Weights[R] * Inputs[P+R].
problem:
  shape:
    name: conv1d
    dimensions: [P, R]
    data_spaces:
      - name: Weights
        projection: [[[R]]]
      - name: Inputs
        projection: [[[P], [R]]]
      - name: Outputs
        projection: [[[P]]]
        read_write: true
  instance: {P: 16, R: 3}
