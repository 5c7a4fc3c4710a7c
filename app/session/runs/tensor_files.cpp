#include "app/session/runs/tensor_files.h"

#include <fmt/core.h>

#include <bit>
#include <limits>

#include "app/platform/files.h"
#include "engine/base/text.h"

namespace blockscope {

std::string csv_text(std::string_view text) {
    const std::size_t first = text.find_first_not_of(' ');
    const bool formula =
        first != std::string_view::npos && std::string_view("=+-@\t\r\n").find(text[first]) != std::string_view::npos;
    std::string field = formula ? "'" : "";
    for (const char letter : text) field.append(letter == '"' ? 2 : 1, letter);
    return field.find_first_of("\",;\t\r\n") == std::string::npos ? field : '"' + field + '"';
}

std::string tensor_csv(const Run& run, NodeId id) {
    const TensorView& tensor = run.trace()[id];
    const Shape& shape = tensor.shape;
    const bool by_head = shape.planes.axis == Axis::Head;
    const bool by_token = shape.rows.axis == Axis::Token;
    // The byte order mark makes spreadsheets read the tokens as UTF-8.
    std::string csv = fmt::format("\xEF\xBB\xBF{}{}", by_head ? "head," : "", by_token ? "token,text" : "row");
    for (Index column = shape.columns.first; column < shape.columns.range().end(); ++column) {
        const Axis axis = shape.columns.axis;
        csv += axis == Axis::Key      ? fmt::format(",key {}", column + 1)
               : axis == Axis::Expert ? fmt::format(",expert {}", column + 1)
               : axis == Axis::Choice ? fmt::format(",choice {}", column + 1)
                                      : fmt::format(",{} {}", axis == Axis::Vocabulary ? "id" : "column", column);
    }
    for (Index row = 0; row < shape.all_rows(); ++row) {
        const Index at = shape.rows.first + row % shape.rows.size;
        csv += by_head ? fmt::format("\r\n{},", shape.planes.first + row / shape.rows.size + 1) : "\r\n";
        csv += by_token ? fmt::format("{},{}", at + 1, csv_text(run.token_at(at))) : std::to_string(at);
        // A spreadsheet would take "-inf" for a formula, so a masked score is an empty cell.
        for (const float value : tensor.copy_row(row))
            csv += value == -std::numeric_limits<float>::infinity() ? "," : fmt::format(",{}", value);
    }
    return csv + "\r\n";
}

std::string tensor_npy(const TensorView& tensor) {
    std::string sizes;
    for (const Dim& dim : {tensor.shape.planes, tensor.shape.rows, tensor.shape.columns}) {
        if (dim.axis != Axis::None) sizes += fmt::format("{}, ", dim.size);
    }
    std::string header = fmt::format("{{'descr': '{}f4', 'fortran_order': False, 'shape': ({}), }}",
                                     std::endian::native == std::endian::little ? '<' : '>', sizes);
    // The ten bytes before the header, the header and its line end fill a multiple of 64.
    header.append(63 - (10 + header.size()) % 64, ' ').append("\n");

    std::string file("\x93NUMPY\x01\x00", 8);
    file += {static_cast<char>(header.size() % 256), static_cast<char>(header.size() / 256)};
    file.reserve(file.size() + header.size() + tensor.shape.size() * sizeof(float));
    file += header;
    for (Index row = 0; row < tensor.shape.all_rows(); ++row) {
        const std::vector<float> values = tensor.copy_row(row);
        file.append(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(float));
    }
    return file;
}

void write_tensor(const Run& run, NodeId id, const Path& path) {
    const std::string ending = lower_case(path.extension().string());
    if (ending != ".csv" && ending != ".npy")
        throw InputError(fmt::format("\"{}\" must end in .csv or .npy.", path.string()));
    write_file_atomically(path, ending == ".csv" ? tensor_csv(run, id) : tensor_npy(run.trace()[id]));
}

}  // namespace blockscope
