#include "engine/train/tasks/english/stories.h"

#include <algorithm>
#include <set>

#include "engine/base/text.h"

namespace blockscope::english {
namespace {

bool is_held_out(const Words& combination) {
    std::uint64_t sum = 0;
    for (const Word word : std::set(combination.begin(), combination.end()))
        sum += word.empty() ? 0 : Random(0, word).bits();
    return sum % 8 == 0;
}

/// A colour and a noun. The colour may be empty, and is then not said.
struct Described {
    Word colour;
    Word noun;

    Word article() const { return colour.empty() && noun == "apple" ? "an" : "a"; }
};

class Storyteller {
public:
    Storyteller(Random& random, Split split, std::size_t max_words)
        : random_(random), held_out_(split == Split::Test), max_words_(max_words) {}

    Words tell(Skill skill) {
        switch (skill) {
            case Skill::OtherName: gift(); break;
            case Skill::Agreement: creatures_in_need(); break;
            case Skill::Pronoun: errand(); break;
            case Skill::Repeat: belongings(); break;
        }
        say({"the end"});
        return std::move(words_);
    }

private:
    bool one_in(Index count) { return random_.below(count) == 0; }
    Word any(std::span<const Word> kind) { return kind[random_.below(std::ssize(kind))]; }
    Words different(std::span<const Word> kind, Index count) {
        Words drawn(kind.begin(), kind.end());
        for (Index i = 0; i < count; ++i) std::swap(drawn[i], drawn[i + random_.below(std::ssize(drawn) - i)]);
        drawn.resize(count);
        return drawn;
    }
    Described described(Word noun) {
        const bool is_person = is_one_of(noun, creatures) && !is_animal(noun);
        return {is_person || one_in(2) ? "" : any(colours), noun};
    }

    void say(std::initializer_list<std::string_view> phrases) {
        for (const std::string_view phrase : phrases) std::ranges::copy(split(phrase, " "), std::back_inserter(words_));
    }
    /// A sentence that the story can do without. It is left out, with all after it, if "the end" would not fit.
    void go_on(std::initializer_list<std::string_view> phrases) {
        const std::size_t before = words_.size();
        say(phrases);
        is_full_ = is_full_ || words_.size() + 2 > max_words_;
        if (is_full_) words_.resize(before);
    }

    std::array<Described, 2> two_creatures() {
        while (true) {
            const Words nouns = different(creatures, 2);
            const std::array two{described(nouns[0]), described(nouns[1])};
            if (is_held_out({two[0].colour, two[0].noun, two[1].colour, two[1].noun}) == held_out_) return two;
        }
    }
    void say_how_they_are(const std::array<Described, 2>& two, Word mood) {
        const auto& [subject, other] = two;
        go_on({"the", subject.colour, subject.noun, any(positions), "the", other.colour, other.noun,
               verb_for(subject.noun), mood, "."});
    }

    void gift() {
        Words two;
        Described thing;
        do {
            two = different(first_names, 2);
            thing = described(any(things));
        } while (is_held_out({two[0], two[1], thing.colour, thing.noun}) != held_out_);
        const Word place = any(places);
        say({one_in(4) ? "one day" : "", two[0], "and", two[1], "went to the", place, "."});
        if (one_in(2)) std::swap(two[0], two[1]);
        const Word giver = two[0];
        const Word taker = two[1];
        say({giver, "gave", thing.article(), thing.colour, thing.noun, "to", taker, "."});
        const Word thanked = one_in(2) ? giver : object_pronoun(giver);
        if (one_in(3)) {
            go_on({taker, "liked it too and thanked", thanked, "."});
        } else {
            go_on({taker, "liked the", thing.colour, thing.noun, "and thanked", thanked, "."});
        }
        if (one_in(4)) say_how_they_are(two_creatures(), "happy");
        switch (random_.below(3)) {
            case 0: go_on({"they played with the", thing.noun, "at the", place, "."}); break;
            case 1: go_on({taker, "played", any(positions), object_pronoun(giver), "and they were happy ."}); break;
            default: go_on({"but", giver, "wanted the", thing.noun, "back so", taker, "gave it to", giver, "."});
        }
        go_on({"then they were", one_in(2) ? "tired" : "hungry", "so they went home ."});
        if (one_in(2)) go_on({"at home", taker, "wanted to play with", object_pronoun(giver), "."});
    }

    void errand() {
        Words two;
        Described thing;
        do {
            two = different(first_names, 2);
            thing = {one_in(4) ? "" : any(colours), any(things)};
        } while (is_held_out({two[0], thing.colour, thing.noun}) != held_out_);
        const Word place = any(places);
        const Word she = subject_pronoun(two[0]);
        constexpr std::array<Word, 3> reasons{"wanted to play", "liked it", "was happy"};
        say({one_in(4) ? "one day" : "", two[0], "took the", thing.colour, thing.noun, "to the", place, "because", she,
             any(reasons), "."});
        go_on({"at the", place, she, "met", two[1], "."});
        go_on({she, "showed", object_pronoun(two[1]), "the", thing.colour, thing.noun, "."});
        if (one_in(2)) {
            go_on({two[1], "liked it so", two[0], "gave it to", two[1], "."});
            go_on({"now", two[1], "has the", thing.noun, "."});
        } else {
            go_on({two[0], "and", two[1], "played with the", thing.noun, "."});
            go_on({"then", she, "took it home ."});
        }
        if (one_in(2)) go_on({"one day", two[1], "met", object_pronoun(two[0]), "at the", place, "too ."});
    }

    void belongings() {
        const Index count = 2 + random_.below(3);
        Words people;
        Words owned;
        Words shades;
        for (Words all; all.empty() || is_held_out(all) != held_out_;) {
            people = different(first_names, 3);
            all = owned = different(things, count);
            shades = different(colours, count);
            all.insert(all.end(), shades.begin(), shades.end());
            all.push_back(people[0]);
        }
        say({people[0], "has"});
        for (Index i = 0; i < count; ++i) say({"a", shades[i], owned[i], i + 1 < count ? "and" : "."});

        const Words taken = different(owned, count - random_.below(2));
        Word taker;
        for (const Word thing : taken) {
            if (!taker.empty() && one_in(2)) {
                words_.back() = "and";
            } else {
                taker = taker == people[1] ? people[2] : people[1];
                say({taker, "took"});
            }
            say({"the", shades[std::ranges::find(owned, thing) - owned.begin()], thing, "."});
        }
        go_on({people[0], "was sad so", taker, "gave the", taken.back(), "back ."});
        go_on({people[0], "thanked", object_pronoun(taker), "."});
    }

    void help(Word helper, Word creature, Word mood, std::string_view ending) {
        const Word deed = mood == "hungry" ? "gave an apple to" : mood == "tired" ? "went home with" : "played with";
        go_on({"so", helper, deed, "the", creature, ending});
    }

    void creatures_in_need() {
        const std::array<Described, 2> two = two_creatures();
        const Word name = any(first_names);
        const Word mood = any(moods);
        const bool is_known = one_in(4);
        if (is_known) say({one_in(2) ? "one day" : "", name, "went to the", any(places), "."});
        say_how_they_are(two, mood);
        help(is_known ? subject_pronoun(name) : name, two[0].noun, mood, ".");
        go_on({"now the", two[0].colour, two[0].noun, verb_for(two[0].noun), "happy but the", two[1].colour,
               two[1].noun, verb_for(two[1].noun), "sad ."});
        help(subject_pronoun(name), two[1].noun, mood, "too .");
    }

    Random& random_;
    bool held_out_;
    std::size_t max_words_;
    Words words_;
    bool is_full_ = false;
};

}  // namespace

Words story(Random& random, Skill skill, Split split, std::size_t max_words) {
    return Storyteller(random, split, max_words).tell(skill);
}

}  // namespace blockscope::english
