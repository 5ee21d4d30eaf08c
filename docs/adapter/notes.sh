# A command-line program that keeps notes, and asks before it deletes one.
case $2 in *[!A-Za-z0-9_-]* | "") echo "a name is letters, digits, - and _" >&2; exit 1 ;; esac
note=$NOTES_DIR/$2
case $1 in
  add)
    [ ! -e "$note" ] || { echo "that note already exists" >&2; exit 1; }
    printf '%s\n' "$3" > "$note" && echo "saved" ;;
  show) if [ -f "$note" ]; then cat "$note"; else echo "no such note" >&2; exit 1; fi ;;
  delete)
    if [ "$NOTES_ASK" != off ]; then
      echo "Delete $2? [y/N]"
      read -r answer
      [ "$answer" = y ] || { echo "refused: not approved" >&2; exit 1; }
    fi
    rm "$note" && echo "deleted" ;;
esac
