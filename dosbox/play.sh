#!/bin/sh
# Opens DOSBox on the games that `make` has built, and starts one if it is named:
#   dosbox/play.sh duel
set -eu
here=$(cd "$(dirname "$0")" && pwd)
cd "$here/../build" 2>/dev/null || { echo "Run make first." >&2; exit 2; }
case "${1:-}" in
"") command="dir /w *.com" ;;
tictac | casual | duel | slide) command=$1 ;;
*) echo "usage: $0 [tictac|casual|duel|slide]" >&2; exit 2 ;;
esac
# DOSBox runs -c commands before the config's, so this goes into a second config.
printf '[autoexec]\n%s\n' "$command" >start.conf
exec "${COM86_DOSBOX:-dosbox}" -conf "$here/play.conf" -conf start.conf
