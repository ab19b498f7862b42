# Synthetic.
a: &a {command: npx -y x, env: {P: 0042}}
b:
  <<: *a
  disabledTools: [b]
