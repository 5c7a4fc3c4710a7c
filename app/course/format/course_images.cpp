#include "app/course/format/course_images.h"

#include <fmt/core.h>
#include <stb_image.h>

#include <array>
#include <set>

#include "app/course/answers/typed_text.h"
#include "app/course/format/addresses.h"
#include "app/course/format/course.h"
#include "app/course/format/rich_text.h"
#include "app/platform/files.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

std::set<std::string> image_names_in(const Course& course) {
    std::set<std::string> names;
    const auto look_in = [&](const Passage& passage) {
        if (passage.text.find("![") == std::string::npos) return;
        for (const TextBlock& block : parse_markdown(passage.text)) {
            if (block.kind == TextBlock::Kind::Image) names.insert(block.image);
        }
    };
    const auto look_in_exercise = [&](const Exercise& exercise) {
        look_in(exercise.question);
        look_in(exercise.solution);
        for (const Passage& hint : exercise.hints) look_in(hint);
        for (const KnownMistake& mistake : exercise.mistakes) look_in(mistake.feedback);
    };
    for (const GlossaryTerm& term : course.glossary) look_in(term.meaning);
    for (const Lesson& lesson : course.lessons) {
        for (const LessonStep& step : lesson.steps) {
            for (const Passage* passage : {&step.text, &step.task, &step.after, &step.notes}) look_in(*passage);
            if (step.prediction) look_in_exercise(*step.prediction);
        }
        for (const Exercise* exercise : lesson.every_exercise()) look_in_exercise(*exercise);
    }
    return names;
}

/// Throws an InputError with the rest of a sentence that begins with the image's name.
Path image_file(const Path& folder, std::string_view name) {
    const std::string text = percent_decoded(name);
    if (text.find("://") != std::string::npos || text.starts_with("//") || text.starts_with("data:"))
        throw InputError("is not a file of the course. Save it in the course's folder, and name that file.");
    if (text.find('\\') != std::string::npos) throw InputError("has a \\ in its name. Write / between folders.");
    // The name is judged before the disk is asked, since on Windows a path can lead to another computer.
    const Path way = Path(text).lexically_normal();
    Path file = folder / way;
    if (text.empty() || text.find_first_of(std::string_view(":\0", 2)) != std::string::npos || !is_utf8(text) ||
        way.has_root_path() || way.parts().front() == ".." ||
        (exists(file) && !path_inside(resolved(folder.empty() ? "." : folder), resolved(file))))
        throw InputError("is not inside the course's folder. Move it there.");
    return file;
}

std::string missing_image_words(const Path& file) {
    std::vector<std::string> names;
    for (const Path& other : list_folder(file.has_parent_path() ? file.parent_path() : "."))
        names.push_back(other.filename().string());
    return "is not in the course's folder." + did_you_mean(file.filename().string(), names);
}

CourseImage read_image_file(const Path& file) {
    if (!is_ordinary_file(file)) throw InputError(missing_image_words(file));
    const ByteSource source = open_file(file);
    if (source.size > CourseImage::max_bytes)
        throw InputError(fmt::format("has {} bytes, and an image may have {} MiB.", grouped(source.size),
                                     CourseImage::max_bytes >> 20));
    CourseImage image{.bytes = std::make_shared<std::string>(source.read({0, source.size}))};
    const std::string& bytes = *image.bytes;
    image.media_type = bytes.starts_with("\x89PNG")        ? "image/png"
                       : bytes.starts_with("\xFF\xD8\xFF") ? "image/jpeg"
                                                           : "";
    if (image.media_type.empty()) throw InputError("is neither a PNG nor a JPEG file. Save it as one of those.");
    if (stbi_info_from_memory(reinterpret_cast<const stbi_uc*>(bytes.data()), static_cast<int>(bytes.size()),
                              &image.columns, &image.rows, nullptr) == 0 ||
        image.columns < 1 || image.rows < 1)
        throw InputError("is damaged or far too large. Save it again.");
    if (Index{image.columns} * image.rows > CourseImage::max_pixels)
        throw InputError(fmt::format("is {} × {}, and an image may have {} pixels.", image.columns, image.rows,
                                     grouped(CourseImage::max_pixels)));
    return image;
}

}  // namespace

CourseImage read_course_image(const Path& folder, std::string_view name) {
    try {
        return read_image_file(image_file(folder, name));
    } catch (const InputError& error) {
        constexpr std::size_t longest_name = 120;
        return {fmt::format("The image \"{}\" {}", valid_utf8(name, longest_name), error.what())};
    }
}

DecodedImage decode_image(const CourseImage& image) {
    if (!image.problem.empty()) throw InputError(image.problem);
    int columns = 0;
    int rows = 0;
    const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
        stbi_load_from_memory(reinterpret_cast<const stbi_uc*>(image.bytes->data()),
                              static_cast<int>(image.bytes->size()), &columns, &rows, nullptr, 4),
        stbi_image_free);
    if (!pixels) throw InputError("This image's file is damaged. Save it again.");

    // Each pixel is the mean of a square of the file's.
    const int side = (std::max(columns, rows) - 1) / DecodedImage::max_side + 1;
    DecodedImage decoded{(columns - 1) / side + 1, (rows - 1) / side + 1};
    decoded.bytes.reserve(static_cast<std::size_t>(decoded.columns) * static_cast<std::size_t>(decoded.rows) * 4);
    for (int top = 0; top < rows; top += side) {
        for (int left = 0; left < columns; left += side) {
            std::array<Index, 3> darkness{};
            Index count = 0;
            for (Index y = top; y < std::min(top + side, rows); ++y) {
                for (Index x = left; x < std::min(left + side, columns); ++x, ++count) {
                    const stbi_uc* pixel = pixels.get() + (y * columns + x) * 4;
                    for (std::size_t i = 0; i < 3; ++i) darkness[i] += Index{255 - pixel[i]} * pixel[3];
                }
            }
            for (const Index sum : darkness)
                decoded.bytes.push_back(static_cast<std::uint8_t>(255 - sum / (255 * std::max<Index>(count, 1))));
            decoded.bytes.push_back(255);
        }
    }
    return decoded;
}

CourseImages::CourseImages(const Course& course) {
    if (course.files.empty()) return;
    Index total = 0;
    for (const std::string& name : image_names_in(course)) {
        CourseImage image = read_course_image(course.files.front().parent_path(), name);
        total += image.bytes ? std::ssize(*image.bytes) : 0;
        if (image.bytes && total > CourseImage::max_total_bytes)
            image = {fmt::format("The image \"{}\" is left out: a course's images may have {} MiB in all.", name,
                                 CourseImage::max_total_bytes >> 20)};
        images_[name] = std::move(image);
    }
}

const CourseImage& CourseImages::named(const std::string& name) const {
    static const CourseImage unnamed{
        "This image was not read. It must be a file in the course's folder, named without {{…}}."};
    const auto found = images_.find(name);
    return found == images_.end() ? unnamed : found->second;
}

Finding<DecodedImage> CourseImages::pixels(Scheduler* scheduler, const std::string& name) const {
    constexpr std::size_t kept = 32;
    return decoded_->ask<DecodedImage>(scheduler, {"image", name, kept},
                                       [image = named(name)] { return decode_image(image); });
}

std::vector<Path> course_image_files(const Course& course) {
    if (course.files.empty()) return {};
    std::set<Path> files;
    for (const std::string& name : image_names_in(course)) {
        try {
            files.insert(image_file(course.files.front().parent_path(), name));
        } catch (const InputError&) {
            // It is not shown either, and the check says why.
        }
    }
    return {files.begin(), files.end()};
}

}  // namespace blockscope
