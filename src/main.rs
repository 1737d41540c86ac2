fn main() -> std::process::ExitCode {
    gridway::run()
}
