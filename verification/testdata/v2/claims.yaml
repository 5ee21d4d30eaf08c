family: notes
command: testserver
args: [mail]
disposable: true
limits: {read_only: true}
data: {private: [{tool: get_note}]}
