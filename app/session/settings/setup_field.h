#pragma once

#include "app/session/settings/declared.h"
#include "app/session/settings/setup.h"

namespace blockscope {

/// The spec's fields are optional in a scene, because the model supplies their defaults.
template <class Owner, class Field>
using SceneValue = std::conditional_t<std::is_same_v<Owner, Spec> || std::is_same_v<Owner, Biases> ||
                                          std::is_same_v<Owner, Latent> || std::is_same_v<Owner, Experts>,
                                      std::optional<Field>, Field>;

/// A setting that is one field of the Setup or of a part of it, and has that field's type and default.
template <class Owner, class Field>
struct SetupField : Declared<SceneValue<Owner, Field>> {
    Field Owner::*field;

    constexpr SetupField(Group its_group, std::string_view its_key, std::string_view its_label, Field Owner::*its_field,
                         std::string_view its_help, double its_min = 1, double its_max = unbounded,
                         Choices (*its_choices)() = nullptr)
        : Declared<SceneValue<Owner, Field>>{its_group, its_key, its_label, its_help,
                                             {},        its_min, its_max,   its_choices},
          field(its_field) {}
};

/// A setting that lists some of the model's layers.
template <class Owner>
struct SetupLayers : Declared<std::string_view> {
    LayerSet Owner::*field;
};

/// A setting whose text is parsed into the Setup.
struct SetupText : Declared<std::string_view> {
    void (*write)(Setup& setup, const std::string& text);
};

}  // namespace blockscope
