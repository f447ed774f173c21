# Functions that install what the checks need. Programs go in target/ci-tools, and not on the system, where they can.
export PATH=$PATH:$PWD/target/ci-tools/bin

apt_install() {
    local as_root=()
    [[ $EUID -eq 0 ]] || as_root=(sudo)
    "${as_root[@]}" apt-get update
    "${as_root[@]}" apt-get install -y "$@"
}

# conda_install FOLDER PACKAGE...
conda_install() {
    command -v micromamba > /dev/null && micromamba create --quiet --yes --prefix "$PWD/$1" --channel conda-forge "${@:2}"
}

# install_cargo_tool NAME VERSION. conda-forge's build is ready in seconds, and compiling one takes many minutes.
install_cargo_tool() {
    [[ $("$1" --version 2> /dev/null) == *" $2" ]] || conda_install target/ci-tools "$1=$2" ||
        cargo install --locked --root target/ci-tools "$1@$2"
}

# Sets `cargo_for_targets` to a command that runs a cargo which has the standard libraries of these targets.
find_cargo_for() {
    if rustup target add "$@" 2> /dev/null; then
        cargo_for_targets=(cargo)
    else
        [[ -x target/ci-rust/bin/cargo ]] || conda_install target/ci-rust rust=1.96 "${@/#/rust-std-}"
        cargo_for_targets=(env "PATH=$PWD/target/ci-rust/bin:$PATH" cargo)
    fi
}
