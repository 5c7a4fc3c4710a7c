# The Debian packages that the project needs, and how they are installed. Sourced by ./run and the scripts in .ci.
# shellcheck shell=bash disable=SC2034

build_packages=(
    g++ cmake ninja-build pkg-config
    libeigen3-dev libfmt-dev nlohmann-json3-dev libutf8proc-dev libonig-dev
    libcurl4-openssl-dev ca-certificates libmbedtls-dev
    libcli11-dev libmd4c-dev libmuparser-dev libtomlplusplus-dev libstb-dev
    libimgui-dev libglfw3-dev libgl-dev libfreetype-dev python3-glad
    fonts-inter fonts-jetbrains-mono fonts-dejavu-core
)
test_packages=(catch2 xvfb xauth xdotool libgl1-mesa-dri dpkg-dev file strace)
lint_packages=(clang-format clang-tidy shellcheck python3-venv)
fuzz_packages=(clang libclang-rt-14-dev llvm)

has_apt() {
    command -v apt-get >/dev/null && command -v dpkg-query >/dev/null
}

list_packages() {
    echo "There is no apt here. Install your system's equivalents of these Debian packages, then try again:"
    printf '  %s\n' "$@"
}

as_root() {
    if ((EUID == 0)); then
        "$@"
    elif command -v sudo >/dev/null; then
        sudo "$@"
    else
        echo "There is no sudo here. Run this as root, then try again: $*"
        return 1
    fi
}

install_missing() {
    local package installed missing=()
    # dpkg-query fails if any of the packages is unknown to it, and still lists the others.
    installed=$(dpkg-query -W -f '${Package} ${db:Status-Status}\n' "$@" 2>/dev/null || true)
    for package in "$@"; do
        if [[ $'\n'$installed != *$'\n'"$package installed"* ]]; then missing+=("$package"); fi
    done
    if ((${#missing[@]} == 0)); then return; fi

    echo "Installing missing packages: ${missing[*]}"
    # One unreachable source fails the update, though the packages may come from another.
    as_root apt-get update -qq || true
    as_root env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends -o DPkg::Lock::Timeout=300 "${missing[@]}"
}

# Debian ships ImGui's back ends as documentation, which slim container images leave out. This puts them in the
# given build folder.
unpack_imgui_backends() {
    local packaged=usr/share/doc/libimgui-dev/examples/backends unpacked=$1/imgui-backends
    local scratch=$1/imgui-package
    if ! has_apt || [[ -f /$packaged/imgui_impl_glfw.cpp ]]; then return; fi
    local version
    version=$(dpkg-query -W -f '${Version}' libimgui-dev)
    if [[ -f $unpacked/version && $(<"$unpacked/version") == "$version" ]]; then return; fi

    echo "Fetching ImGui's back ends, which this system left out of libimgui-dev."
    rm -rf "$scratch" "$unpacked"
    mkdir -p "$scratch"
    (
        cd "$scratch" || exit
        # Such images also come without apt's package lists.
        apt-get download -qq "libimgui-dev=$version" 2>/dev/null ||
            { as_root apt-get update -qq && apt-get download -qq "libimgui-dev=$version"; }
        dpkg -x libimgui-dev_*.deb .
        echo "$version" >"$packaged/version"
        mv "$packaged" "$unpacked"
    )
    rm -rf "$scratch"
}
