// Times simdjson's DOM parser on one file. For each line of input, "fresh" or "reused", it prints the seconds taken.
#include <chrono>
#include <iostream>
#include <string>

#include <simdjson.h>

int main(int, char **arguments) {
    simdjson::padded_string json = simdjson::padded_string::load(arguments[1]);
    simdjson::dom::parser reused;
    if (reused.parse(json).error()) return 1;
    std::cout << SIMDJSON_VERSION << " (" << simdjson::get_active_implementation()->name() << ")" << std::endl;
    for (std::string mode; std::getline(std::cin, mode);) {
        simdjson::dom::parser fresh;
        auto start = std::chrono::steady_clock::now();
        if ((mode == "fresh" ? fresh : reused).parse(json).error()) return 1;
        std::cout << std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() << std::endl;
    }
}
