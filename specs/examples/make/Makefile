# Builds ../host without CMake. For a CUDA spec, add a rule for %.cu.o and link with nvcc.
INSTGEN = instgen
SOURCE = ../host
NAME = vector_distance
OUT = build

CPPFLAGS = -I$(SOURCE)
CFLAGS = -O2
CXXFLAGS = -O2 -std=c++17 -fvisibility=hidden
COMPILE = $(CPPFLAGS) -I$(OUT) -MMD -MP -c $< -o $@

.PHONY: all
.DELETE_ON_ERROR:
all: $(OUT)/example

# Make remakes an included file first and then starts again, so it sees the new list of sources.
include $(OUT)/objects.mk
-include $(wildcard $(OUT)/*.d)

$(OUT)/objects.mk: $(OUT)/$(NAME).sources
	sed 's|.*|OBJECTS += $(OUT)/&.o|' $< >$@

# The depfile adds the headers that decided the rows. The layout keeps rows in their units.
# instgen leaves an unchanged list alone, so only `touch` tells Make that this rule has run.
$(OUT)/$(NAME).sources: $(SOURCE)/$(NAME).json
	$(INSTGEN) generate $< -o $(OUT) $(CPPFLAGS) --units 4 --layout $(OUT)/layout.json \
	    --depfile $(OUT)/spec.d
	touch $@

$(OUT)/example: $(OUT)/main.c.o $(OBJECTS) $(OUT)/objects.mk
	$(CXX) $(LDFLAGS) $(filter %.o,$^) -o $@

$(OUT)/main.c.o: $(SOURCE)/main.c
	$(CC) $(CFLAGS) $(COMPILE)

%.c.o: %.c
	$(CC) $(CFLAGS) $(COMPILE)

%.cpp.o: %.cpp
	$(CXX) $(CXXFLAGS) $(COMPILE)
