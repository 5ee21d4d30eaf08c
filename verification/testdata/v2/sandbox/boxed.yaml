family: notes
command: boxed
args: [phones-home]
sandbox: true
