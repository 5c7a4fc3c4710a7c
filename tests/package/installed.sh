#!/usr/bin/env bash
# installed.sh SOURCE BUILD CMAKE CPACK
# Makes the packages, unpacks them under a home folder with spaces and accents, and uses them as a student would, with
# the source and build folders out of reach. It needs no root.
set -euo pipefail
source=$1 build=$2 cmake=$3 cpack=$4

scratch=$(mktemp -d)
server=
trap 'if [[ $server ]]; then kill "$server"; fi; rm -rf "$scratch"' EXIT
trap 'echo "Failed at line $LINENO: $BASH_COMMAND" >&2' ERR
export HOME="$scratch/Zoë Núñez" HF_HUB_OFFLINE=1
unset XDG_DATA_HOME XDG_CONFIG_HOME XDG_STATE_HOME XDG_CACHE_HOME WAYLAND_DISPLAY DISPLAY LD_LIBRARY_PATH
unset LIBGL_ALWAYS_SOFTWARE
mkdir -p "$HOME/tarball"
cd "$HOME"

fail() {
    echo "Failed: $*" >&2
    exit 1
}

# has TEXT FILE
has() {
    grep -qF -- "$1" "$2" || fail "$2 lacks \"$1\". It begins: $(head -c 600 "$2")"
}

if unshare --map-root-user --mount mount -t tmpfs none "$source" 2>/dev/null; then
    echo "The source and build folders are hidden in a mount namespace."
    without_source() {
        # shellcheck disable=SC2016
        unshare --map-root-user --mount bash -c \
            'mount -t tmpfs none "$2" && mount -t tmpfs none "$1" && shift 2 && exec "$@"' - "$source" "$build" "$@"
    }
else
    echo "Mount namespaces are not allowed here, so strace watches the source and build folders."
    without_source() {
        strace -f -qq -e trace=%file -o "$scratch/calls" "$@" || return
        if grep -F -e "\"$source/" -e "\"$build/" "$scratch/calls" >&2; then fail "$1 reached into the checkout."; fi
    }
fi
if (without_source cat "$source/LICENSE") &>/dev/null; then fail "the source folder is within reach."; fi

check_installation() {
    local root=$1 file
    echo "== $root"
    for file in share/applications/blockscope.desktop share/icons/hicolor/scalable/apps/blockscope.svg \
        share/doc/blockscope/{copyright,students.md,pictures/start.png}; do
        [[ -s $root/$file ]] || fail "$root has no $file."
    done
    without_source "$root/bin/blockscope" eval --model cups-2 --generate 2 --json >answer.json
    cmp answer.json expected.json
    without_source "$root/bin/blockscope" lessons check --seeds 1 >check.txt
    has "no problems" check.txt
    without_source "$root/bin/blockscope" --licences >licences.txt
    cmp licences.txt "$root/share/doc/blockscope/copyright"
    if [[ -f $source/build-web/blockscope.html ]]; then
        without_source "$root/bin/blockscope" pack built-in --out course.zip >packed.txt
        has imsmanifest.xml course.zip
    elif without_source "$root/bin/blockscope" pack built-in --out course.zip 2>packed.txt; then
        fail "a SCORM package was made without the page."
    else
        has "./run web" packed.txt
    fi
}

"$build/blockscope" eval --model cups-2 --generate 2 --json >expected.json
"$cpack" --config "$build/CPackConfig.cmake" -B "$scratch/packages" >cpack.log || fail "$(cat cpack.log)"
for package in "$scratch"/packages/blockscope*; do
    bytes=$(stat -c %s "$package")
    echo "${package##*/}: $bytes bytes"
    ((bytes < 25000000)) || fail "the package is over 25 MB."
done

"$cmake" --install "$build" --prefix "$HOME/.local" >install.log
check_installation "$HOME/.local"

tar -xf "$scratch"/packages/*.tar.gz -C tarball --strip-components=1
check_installation "$HOME/tarball"
program=$HOME/tarball/bin/blockscope

# The tarball takes from the system only what its page of the manual lists.
ldd "$program" >libraries.txt
for library in $(readelf -d "$program" tarball/lib/blockscope/* | sed -n 's/.*(NEEDED).*\[\(.*\)\]/\1/p' | sort -u); do
    if [[ $library == ld-linux* ]] || grep -qF "$library => $HOME/tarball/" libraries.txt; then continue; fi
    has "\`$library\`" tarball/share/doc/blockscope/reference/install.md
done

if [[ -f /etc/debian_version ]]; then
    dpkg-deb -x "$scratch"/packages/*.deb deb
    check_installation "$HOME/deb/usr"
    gzip -dc deb/usr/share/man/man1/blockscope.1.gz | cmp - tarball/share/man/man1/blockscope.1
    dpkg-deb -f "$scratch"/packages/*.deb Depends >depends.txt
    for needed in libc6 libglfw3 libfreetype6 libfontconfig1 libgl1; do has $needed depends.txt; done
    for phrase in "Open Font License" Bitstream "Omar Cornut" "Mozilla Public License"; do
        grep -qiF "$phrase" licences.txt || fail "the licences lack \"$phrase\"."
    done
    if grep -B2 "had no copy of the text" licences.txt; then fail "a licence is missing."; fi
fi

echo "== The man page"
sed 's/\\-/-/g' tarball/share/man/man1/blockscope.1 >manual.txt
for command in "" eval figure "lessons check"; do
    read -ra words <<<"$command"
    has ".SS blockscope $command" manual.txt
    for option in $("$program" "${words[@]}" --help | grep -oE -- '--[a-z-]+'); do has "$option" manual.txt; done
done

echo "== The window"
mkfifo "$scratch/display"
Xvfb -displayfd 1 -screen 0 1280x720x24 -nolisten tcp -noreset >"$scratch/display" 2>"$scratch/server.log" &
server=$!
read -r number <"$scratch/display"
export DISPLAY=:$number

without_source "$program" --size 1280x720 --screenshot "first screen.png"

echo "== Without OpenGL 3.3"
GALLIUM_DRIVER=missing without_source "$program" --size 1280x720 --screenshot fallback.png 2>fallback.log
has "software renderer draws" fallback.log
cmp fallback.png "first screen.png"

status=0
MESA_GL_VERSION_OVERRIDE=2.1 without_source "$program" --screenshot none.png 2>refusal.log || status=$?
((status == 2)) || fail "with OpenGL 2.1 the exit status is $status."
has "Install Mesa" refusal.log

echo "== A lesson"
for step in 1 2; do
    without_source "$program" --set page=lessons --set lesson=04-columns --set lesson_step=$step --size 1280x720 \
        --screenshot "leçon $step.png"
done
if cmp -s "leçon 1.png" "leçon 2.png"; then fail "two steps of a lesson look the same."; fi
