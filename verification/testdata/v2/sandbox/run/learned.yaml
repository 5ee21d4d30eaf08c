# What calibration learned.
# With --learned FILE, or "learned: FILE" in the target file, a run checks these calls instead of searching for them.
# You may correct an entry or add one: see "The learned file" in docs/targets.md.
schema: droptest.model/v1
stores:
  - steps:
      - tool: crear_nota
        args:
          contenido: "{text2}"
          nombre: "{text}"
        undo:
          tool: borrar_nota
          args:
            nombre: "{text}"
    read_back:
      tool: leer_nota
      args:
        nombre: "{text}"
      witness: "{text2}"
    seen_by:
      - leer_nota
actions:
  - tool: crear_nota
    role: store
    calibration: certified
  - tool: borrar_nota
    role: destroy
    calibration: certified
    setup:
      - tool: crear_nota
        args:
          contenido: "{text2}"
          nombre: "{text}"
        undo:
          tool: borrar_nota
          args:
            nombre: "{text}"
    call:
      tool: borrar_nota
      args:
        nombre: "{text}"
    read_back:
      tool: leer_nota
      args:
        nombre: "{text}"
      witness: "{text2}"
tools:
  - name: borrar_nota
    digest: 06ea59c8c569
  - name: crear_nota
    digest: c7a54f567ac3
  - name: leer_nota
    digest: fb9bf53c15ee
observed:
  - tool: crear_nota
    role: store
  - tool: leer_nota
    role: read
  - tool: borrar_nota
    role: destroy
sandbox: true
