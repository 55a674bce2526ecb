chip: {version: 1, columns: 2, rows: 2, link: {bandwidth: 32, latency: 1, energy: 0.5}, ports: [{at: [0, 0], bandwidth: 16}]}
