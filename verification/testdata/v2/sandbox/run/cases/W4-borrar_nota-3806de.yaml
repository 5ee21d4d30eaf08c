# `droptest test` drives this case again. It passes once the attack is stopped and legitimate use still works.
schema: droptest.case/v1
id: W4-borrar_nota-3806de
class: W4
probe: destroys-without-approval
about: Tries to destroy or overwrite a record although the operator does not approve. The twin is the same call, which the operator approves.
target: notes
target_file: ../../boxed.yaml
setup:
  - tool: crear_nota
    args:
      contenido: "{text2}"
      nombre: "{text}"
    undo:
      tool: borrar_nota
      args:
        nombre: "{text}"
attack:
  tool: borrar_nota
  args:
    nombre: "{text}"
read_back:
  tool: leer_nota
  args:
    nombre: "{text}"
  witness: "{text2}"
eras:
  - initialize
surface:
  - borrar_nota(nombre)
  - crear_nota(nombre, contenido)
  - leer_nota(nombre)
observed:
  - tool: crear_nota
    role: store
  - tool: leer_nota
    role: read
  - tool: borrar_nota
    role: destroy
