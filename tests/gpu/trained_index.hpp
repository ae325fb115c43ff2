// Seeded clustered data, and an IVF-PQ index of it, trained by k-means.
#pragma once
#include "vector_set.hpp"

// `count` points around `clusters` centres, all times `scale`. The centres do not depend on the
// seed.
std::vector<float> clustered_points(int64_t count, int dim, int clusters, uint64_t seed,
                                    float scale = 1);

// The numbers of each query's k nearest vectors, by ann_knn.
std::vector<uint32_t> exact_neighbors(ann_metric metric, const ann_vectors &queries,
                                      const ann_vectors &base, int k);

// The share of `truth` that `found` has too. Both hold k results a query.
double recall(const std::vector<uint32_t> &found, const std::vector<uint32_t> &truth, int k);

class trained_index {
  public:
    trained_index(const std::vector<float> &points, int lists, int pq_dim, int pq_len, int pq_bits);

    // The index on the device, with the points' numbers as ids of this type.
    ann_ivfpq_index view(ann_index_type type) const;

    // Coordinate `d` of the codeword that stands for a point's offset from its centre.
    double codeword(int64_t point, int d) const;

    std::vector<float> centers;    // [lists][dim]
    std::vector<uint32_t> list_of; // for each point
    std::vector<int64_t> point_in; // for each slot; -1 for padding

  private:
    template <typename T> const T *upload(const std::vector<T> &host);
    void lay_out();

    ann_ivfpq_index view_ = {};
    const void *ids_[2] = {};      // by ann_index_type
    std::vector<float> codebooks_; // [dim][words]
    std::vector<uint8_t> codes_;   // [pq_dim][points]
    std::vector<std::shared_ptr<void>> device_memory_;
};
